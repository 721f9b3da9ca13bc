students: students.csv
sign_in:
  - request: POST /api/login
    json: {user: "${student.id}", password: "${student.password}"}
    capture: {token: {json: data.token}}
select:
  - request: POST /api/choose
    headers: &bearer {Authorization: "Bearer ${token}"}
    json: {advisors: ["${teacher.id:number}"]}
    capture: &ticket {ticket: {json: ticket}}
  - &poll
    request: GET /api/tickets/${ticket}
    until: {json: {done: true}}
withdraw:
  - request: DELETE /api/picks/${teacher.id}
    headers: *bearer
    capture: *ticket
  - *poll
answers:
  - {code: ok, json: {job: {result: 操作成功}}}
  - {code: full, json: {job.result: 名额已满}}
  - {code: already_selected, text: 重复}
  - {code: not_held, text: 尚未}
database: ${env.LEGACY_DB}
teachers: SELECT id AS teacher_id, quota AS capacity, quota - taken AS remain FROM advisor
selections: SELECT sid AS student_id, tid AS teacher_id FROM pick
reset: [DELETE FROM pick, UPDATE advisor SET taken = 0]
