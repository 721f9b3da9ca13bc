students: students.csv
sign_in:
  - request: POST /api/login
    json: {user: "${student.id}", password: "${student.password}"}
    capture: {token: {json: data.token}}
select:
  - request: POST /api/choose
    headers: &bearer {Authorization: "Bearer ${token}"}
    json: {advisors: ["${teacher.id:number}"]}
withdraw:
  - request: DELETE /api/picks/${teacher.id}
    headers: *bearer
answers:
  - {code: ok, json: {result: SUCCEED}}
  - {code: full, status: 400, text: 已满}
  - {code: already_selected, status: 400, text: 重复}
database: ${env.LEGACY_DB}
teachers: SELECT id AS teacher_id, quota AS capacity, taken AS held FROM advisor
selections: SELECT sid AS student_id, tid AS teacher_id FROM pick
reset: [DELETE FROM pick, UPDATE advisor SET taken = 0]
