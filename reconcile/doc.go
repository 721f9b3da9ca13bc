// Package reconcile holds the tests that take a cohort through its subpackages
// together: audit finds damage, repair mends it, and watch does both while a
// round runs. Package foreign audits the tables of other systems.
package reconcile
