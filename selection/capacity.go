package selection

// MaxCapacity is the most seats that one teacher can have.
const MaxCapacity = 1_000_000
