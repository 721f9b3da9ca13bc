# A profile tells duoselect how to speak to another selection system.
# Change each part to match yours: your browser's developer tools (Network) show
# what it sends. Then try it with one student, and storm it:
#
#   duoselect loadgen profile check --target http://127.0.0.1:8000 --profile THIS-FILE
#   duoselect loadgen --target http://127.0.0.1:8000 --profile THIS-FILE
#
# A storm EMPTIES the system's selections. Use a copy, never the live system.

# Test accounts, as CSV or Excel, relative to this file. It needs the column id,
# and each column is ${student.NAME}. Take more students than there are seats.
students: students.csv
seats_per_student: 1

# Steps run in order. Each student keeps their own cookies and captures.
sign_in:
  - request: GET /login
    capture: {csrf: {regex: 'name="csrf" value="([^"]+)"'}} # or {json: data.token}, {header: NAME}, {cookie: NAME}
  - request: POST /login
    form: {user: "${student.id}", password: "${student.password}", csrf: "${csrf}"}
    expect: {status: 302} # what only a successful sign-in gets

select:
  - request: POST /choose
    form: {teacher: "${teacher.id}", csrf: "${csrf}"}
    # headers: {Authorization: "Bearer ${token}"}
    # json: {teacher: "${teacher.id:number}"}  # in place of form; :number sends a JSON number
    # follow: true                             # judge the page that a redirect leads to
  # For a system that queues, capture a ticket above and poll for the result:
  # - request: GET /tickets/${ticket}
  #   until: {json: {done: true}}

# Optional. Without it, churn is left out.
withdraw:
  - request: POST /drop
    form: {teacher: "${teacher.id}", csrf: "${csrf}"}

# What the last reply of select or withdraw means. The first rule that matches
# counts, so put refusals first. A rule may test status, text, regex, location and json.
answers:
  - {code: full, text: 已满}
  - {code: already_selected, text: 不能重复选择}
  - {code: not_held, text: 尚未选择}
  - {code: ok, status: 200, text: 成功}
  # - {code: ok, json: {result: SUCCEED}}
  # - {code: not_eligible, location: notify=major}

# A SQLite path, or mysql://user:password@host:port/name. Keep passwords in the environment.
database: ${env.LEGACY_DB}
# capacity is all of a teacher's seats. Give the system's own counter as held or
# remain, if it has one. Other columns are ${teacher.NAME}.
teachers: SELECT id AS teacher_id, quota AS capacity, taken AS held FROM advisor
# One row for each seat that is held, with student_id as in the students file.
selections: SELECT sid AS student_id, tid AS teacher_id FROM pick

# Run before each storm. It must free every seat.
reset:
  - DELETE FROM pick
  - UPDATE advisor SET taken = 0
# reset_command: [./clear-cache.sh] # for state that is kept elsewhere

# How long the system may take to write what it has acknowledged.
settle: 0s
