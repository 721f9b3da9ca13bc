openapi: 3.0.3
info:
  title: duoselect
  version: "1"
  description: |
    Thesis-advisor selection. Sign in, fetch a token for each intent, and send it as
    `Idempotency-Key`. On `busy`, `in_flight`, `rate_limited` or a lost reply, send the same
    token again: a final answer is repeated for as long as the cohort exists. A sign-in, `me`
    and each final answer bring the next token in `Next-Token`. On a server with several
    cohorts, every path begins with `/NAME`.
security:
  - bearer: []
  - cookie: []
paths:
  /healthz:
    get:
      summary: The process is alive
      security: []
      responses:
        "200": { $ref: "#/components/responses/Done" }
  /readyz:
    get:
      summary: A decision could commit now, or once a step of the office has ended
      security: []
      responses:
        "200": { $ref: "#/components/responses/Done" }
        "503": { $ref: "#/components/responses/Busy" }
  /api/v1/openapi.yaml:
    get:
      summary: This file
      security: []
      responses:
        "200":
          description: The API in OpenAPI 3.0.
          content: { application/yaml: {} }
  /api/v1/sessions:
    post:
      summary: Sign in with an access code
      description: A session lasts 24 hours, or until its code is reissued. The right code is never rate limited.
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [role, id, code]
              properties:
                role: { $ref: "#/components/schemas/Role" }
                id: { type: string }
                code: { type: string }
                cookie: { type: boolean, description: Set an HttpOnly cookie instead of returning the session. }
      responses:
        "200":
          description: Signed in.
          headers: { Next-Token: { $ref: "#/components/headers/NextToken" } }
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [expires_at]
                properties:
                  session: { type: string }
                  expires_at: { $ref: "#/components/schemas/Time" }
        <<: &refusals
          "400": { $ref: "#/components/responses/BadRequest" }
          "401": { $ref: "#/components/responses/Unauthorized" }
          "403": { $ref: "#/components/responses/Forbidden" }
          "429": { $ref: "#/components/responses/TooMany" }
          "503": { $ref: "#/components/responses/Busy" }
    delete:
      summary: Sign out, on every server
      responses:
        "200": { $ref: "#/components/responses/Done" }
        <<: *refusals
  /api/v1/round:
    get:
      summary: The latest round and the server's clock
      security: []
      responses:
        "200": { $ref: "#/components/responses/Round" }
        "503": { $ref: "#/components/responses/Busy" }
  /api/v1/teachers:
    get:
      summary: The teachers and their seats, at most one second old
      description: Supports `If-None-Match` and gzip. Until a ranked round is published, `remain` is as at its opening.
      responses:
        "200":
          description: Every teacher, by ID.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [teachers]
                properties:
                  teachers: { type: array, items: { $ref: "#/components/schemas/Teacher" } }
        "304": { description: Unchanged. }
        <<: *refusals
  /api/v1/seats:
    get:
      summary: Only the free seats of the teacher list, for pages that refresh it
      responses:
        "200":
          description: Free seats by teacher.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [round, roster, remain]
                properties:
                  round: { type: string, description: Changes when the round or its times do. }
                  roster: { type: string, description: Changes when the rest of the teacher list may have. }
                  remain: { type: object, additionalProperties: { type: integer } }
        "304": { description: Unchanged. }
        <<: *refusals
  /api/v1/me:
    get:
      summary: The caller, and where a student stands
      description: >-
        From the deadline of a ranked round until it is published, a student sees their list as filed, and version 0.
        In a round by topic `topic_ids` is the list, and `choices` has each topic's teacher.
        `full` is given while an open application has no seat left for it, so that the student can switch.
      responses:
        "200":
          description: The caller.
          headers: { Next-Token: { $ref: "#/components/headers/NextToken" } }
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [role, id, name, teacher_id, version]
                properties:
                  role: { $ref: "#/components/schemas/Role" }
                  id: { type: string }
                  name: { type: string }
                  major: { type: string }
                  state: { $ref: "#/components/schemas/State" }
                  teacher_id: { type: string, description: "The student's seat, application or first choice; empty if none." }
                  version: { type: integer, format: int64 }
                  choices: { $ref: "#/components/schemas/IDs" }
                  type: { type: string, description: "The student's, such as 学硕." }
                  topic_id: { type: string, description: "Goes with `teacher_id`, where there is a topic." }
                  topic_ids: { $ref: "#/components/schemas/IDs" }
                  incomplete: { type: boolean, description: The list is shorter than the round's `min_choices`. }
                  full: { $ref: "#/components/schemas/Limit" }
                  quotas: { $ref: "#/components/schemas/Quotas" }
                  capacity: { type: integer, description: A teacher's. }
                  remain: { type: integer, description: A teacher's. }
        <<: *refusals
  /api/v1/tokens:
    post:
      summary: Fetch an idempotency token, good for 5 minutes
      responses:
        "200":
          description: A token for this caller alone.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [token, expires_at]
                properties:
                  token: { type: string }
                  expires_at: { $ref: "#/components/schemas/Time" }
        <<: *refusals
  /api/v1/select:
    post:
      summary: Take a seat in a rush, or apply for one in an apply round (student)
      parameters: &token [{ $ref: "#/components/parameters/Token" }]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/LastSeen"
                - $ref: "#/components/schemas/Choice"
                - type: object
                  properties:
                    backups:
                      type: array
                      maxItems: 9
                      items: { type: string }
                      description: In a rush, further teachers or topics, best first. The first with a seat for this student is given.
      responses: &outcomes
        "200": { $ref: "#/components/responses/Decided" }
        "404": { $ref: "#/components/responses/Unknown" }
        "409": { $ref: "#/components/responses/Refused" }
        "422": { $ref: "#/components/responses/Reused" }
        <<: *refusals
  /api/v1/withdraw:
    post:
      summary: Give up an unconfirmed seat or an application, or take a choice off a ranked list (student)
      parameters: *token
      requestBody: { $ref: "#/components/requestBodies/OneChoice" }
      responses: *outcomes
  /api/v1/switch:
    post:
      summary: Get a new seat or application, or keep the old one (student)
      description: In a round by topic, `from` and `to` name topics.
      parameters: *token
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/LastSeen"
                - { type: object, required: [from, to], properties: { from: { type: string }, to: { type: string } } }
      responses: *outcomes
  /api/v1/choices:
    post:
      summary: File or replace a list in a ranked round, best first (student)
      parameters: *token
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/LastSeen"
                - type: object
                  oneOf: [{ required: [teacher_ids] }, { required: [topic_ids] }]
                  properties:
                    teacher_ids: { $ref: "#/components/schemas/IDs" }
                    topic_ids: { $ref: "#/components/schemas/IDs" }
      responses: *outcomes
  /api/v1/confirm:
    post:
      summary: Accept one student, or up to 500 as one decision (teacher)
      parameters: *token
      requestBody: { $ref: "#/components/requestBodies/Students" }
      responses: *outcomes
  /api/v1/reject:
    post:
      summary: Decline one student, or up to 500 as one decision (teacher)
      parameters: *token
      requestBody: { $ref: "#/components/requestBodies/Students" }
      responses: *outcomes
  /api/v1/undo:
    post:
      summary: Take back the caller's latest answer to one student in this round, or to up to 500 (teacher)
      parameters: *token
      requestBody: { $ref: "#/components/requestBodies/Students" }
      responses: *outcomes
  /api/v1/applicants:
    get:
      summary: A page of the caller's students, by ID (teacher)
      description: In a ranked round nobody waits before the students' deadline, and then only those of the present pass.
      parameters:
        - { name: state, in: query, schema: { type: string, enum: [waiting, confirmed], default: waiting } }
        - { name: after, in: query, description: The last page's `next`., schema: { type: string } }
        - { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 500, default: 50 } }
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [applicants, total]
                properties:
                  total: { type: integer }
                  next: { type: string }
                  applicants:
                    type: array
                    items:
                      type: object
                      additionalProperties: false
                      required: [student_id, name, major, state, version]
                      properties:
                        student_id: { type: string }
                        name: { type: string }
                        major: { type: string }
                        type: { type: string }
                        topic_id: { type: string }
                        grade: { type: number, description: Left out where the round hides grades. }
                        rank: { type: integer, description: The caller's place on the student's list. }
                        state: { $ref: "#/components/schemas/State" }
                        version: { type: integer, format: int64 }
        <<: *refusals
  /api/v1/topics:
    get:
      summary: The approved topics and their seats
      description: >-
        Supports `If-None-Match` and gzip. At most one second old or, where the list takes long to read, ten.
        Until a ranked round is published, `remain` is as at its opening.
      responses:
        "200":
          description: Every topic on offer, by ID.
          content: { application/json: { schema: { $ref: "#/components/schemas/Topics" } } }
        "304": { description: Unchanged. }
        <<: *refusals
  /api/v1/proposals:
    get:
      summary: The caller's topics, and where each is in the office's review (teacher)
      responses:
        "200":
          description: By ID.
          content: { application/json: { schema: { $ref: "#/components/schemas/OwnTopics" } } }
        <<: *refusals
    post:
      summary: Propose a topic or, with topic_id, a change to one (teacher)
      description: >-
        Students see none of it until the office approves. Sending it again changes nothing.
        Sending what an approved topic already says takes back the change that waits.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [title, capacity]
              properties:
                topic_id: { type: string }
                title: { type: string, maxLength: 200 }
                description: { type: string, maxLength: 4000 }
                majors: { $ref: "#/components/schemas/IDs" }
                types: { $ref: "#/components/schemas/IDs" }
                capacity: { type: integer, minimum: 1 }
      responses:
        "200":
          description: The topic, with its proposal.
          content: { application/json: { schema: { $ref: "#/components/schemas/OwnTopic" } } }
        <<: *refusals
  /api/v1/topics/withdraw:
    post:
      summary: Withdraw one of the caller's topics, unless a student holds it (teacher)
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [topic_id]
              properties: { topic_id: { type: string } }
      responses:
        "200":
          description: The caller's topics.
          content: { application/json: { schema: { $ref: "#/components/schemas/OwnTopics" } } }
        <<: *refusals
  /api/v1/profile:
    get:
      summary: A teacher's profile
      parameters: [{ name: teacher_id, in: query, description: By default the caller., schema: { type: string } }]
      responses:
        "200":
          description: The profile.
          content: { application/json: { schema: { $ref: "#/components/schemas/Profile" } } }
        "404": { $ref: "#/components/responses/NotShown" }
        <<: *refusals
    post:
      summary: Change the given parts of the caller's profile (teacher)
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                areas: { type: string, maxLength: 2000 }
                introduction: { type: string, maxLength: 4000 }
                link: { type: string, maxLength: 500, description: "HTTP or HTTPS, or empty." }
      responses:
        "200":
          description: As saved.
          content: { application/json: { schema: { $ref: "#/components/schemas/Profile" } } }
        <<: *refusals
  /api/v1/statement:
    get:
      summary: A student's statement, for themselves, the office and teachers whom they have reached
      parameters: [{ name: student_id, in: query, description: By default the caller., schema: { type: string } }]
      responses:
        "200":
          description: It is empty if they wrote none.
          content: { application/json: { schema: { $ref: "#/components/schemas/Statement" } } }
        "404": { $ref: "#/components/responses/NotShown" }
        <<: *refusals
    post:
      summary: Replace the caller's statement (student)
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [statement]
              properties: { statement: { type: string, maxLength: 2000 } }
      responses:
        "200":
          description: As saved.
          content: { application/json: { schema: { $ref: "#/components/schemas/Statement" } } }
        <<: *refusals
  /api/v1/ranking:
    get:
      summary: Everyone who listed the caller, from a ranked round's deadline until it ends (teacher)
      responses:
        "200":
          description: Those who were put in order, and then the rest by ID. At other times it is empty.
          content: { application/json: { schema: { $ref: "#/components/schemas/Ranking" } } }
        <<: *refusals
    post:
      summary: Put some or all of them in order, for stable placement (teacher)
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [student_ids]
              properties:
                student_ids: { $ref: "#/components/schemas/IDs" }
                round: { type: string, description: The name of the round that the caller last saw. }
      responses:
        "200":
          description: As saved.
          content: { application/json: { schema: { $ref: "#/components/schemas/Ranking" } } }
        <<: *refusals
  /api/v1/audit:
    get:
      summary: Every seat at one moment, with findings and this round's repairs (office)
      responses:
        "200":
          description: The audit.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [verdict, teachers, records, findings, repairs]
                properties:
                  verdict: { type: string, enum: [clean, violated] }
                  teachers: { type: array, items: { $ref: "#/components/schemas/Teacher" } }
                  topics:
                    type: array
                    description: The approved topics, if there are any.
                    items:
                      type: object
                      required: [id, teacher_id, capacity, remain]
                      properties:
                        id: { type: string }
                        teacher_id: { type: string }
                        capacity: { type: integer }
                        remain: { type: integer }
                        majors: { type: array, items: { type: string } }
                        types: { type: array, items: { type: string } }
                  records:
                    type: array
                    items:
                      type: object
                      required: [student_id, state, version]
                      properties:
                        student_id: { type: string }
                        state: { type: string }
                        teacher_id: { type: string }
                        topic_id: { type: string }
                        version: { type: integer, format: int64 }
                        choices: { $ref: "#/components/schemas/IDs" }
                        major: { type: string }
                        type: { type: string }
                  findings:
                    type: array
                    items:
                      type: object
                      required: [kind, message]
                      properties:
                        kind: { type: string }
                        teacher_ids: { $ref: "#/components/schemas/IDs" }
                        student_ids: { $ref: "#/components/schemas/IDs" }
                        message: { type: string }
                  repairs:
                    type: array
                    items:
                      type: object
                      required: [at, action]
                      properties:
                        at: { $ref: "#/components/schemas/Time" }
                        action: { type: string }
                        teacher_id: { type: string }
                        student_id: { type: string }
                        detail: { type: string }
        <<: *refusals
  /api/v1/rehearsal/reset:
    post:
      summary: Empty a rehearsal's seats and start a new round (office)
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [mode, opens, closes]
              properties:
                mode: { $ref: "#/components/schemas/Mode" }
                opens: { type: string, description: 'RFC 3339, or "now".' }
                closes: { type: string, description: RFC 3339. }
                by: { type: string, enum: [teacher, topic], default: teacher }
                max_choices: { type: integer, default: 3 }
      responses:
        "200": { $ref: "#/components/responses/Round" }
        <<: *refusals
components:
  securitySchemes:
    bearer: { type: http, scheme: bearer }
    cookie: { type: apiKey, in: cookie, name: duoselect_session }
  parameters:
    Token: { name: Idempotency-Key, in: header, required: true, description: "A token, bare or quoted.", schema: { type: string } }
  headers:
    Replayed: { description: Present when the answer is a repeat., schema: { type: string, enum: ["true"] } }
    NextToken: { required: true, description: "A fresh token, as from `POST tokens`, for the caller's next decision.", schema: { type: string } }
    RequestID: { required: true, description: Also in the journal and the log., schema: { type: string } }
    RetryAfter: { required: true, description: Seconds., schema: { type: integer, minimum: 1 } }
  requestBodies:
    OneChoice:
      required: true
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/LastSeen"
              - $ref: "#/components/schemas/Choice"
    Students:
      required: true
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/LastSeen"
              - type: object
                properties:
                  student_id: { type: string }
                  student_ids: { $ref: "#/components/schemas/IDs" }
                  versions: { type: array, items: { type: integer, format: int64 }, description: "The version of each of student_ids, in order." }
  responses:
    Done:
      description: Done.
      content: { application/json: { schema: { allOf: [&outcome { $ref: "#/components/schemas/Outcome" }, { properties: { code: { enum: [ok] } } }] } } }
    Decided:
      description: Committed. Final for this token.
      headers: &decided
        Next-Token: { $ref: "#/components/headers/NextToken" }
        Idempotent-Replayed: { $ref: "#/components/headers/Replayed" }
        X-Request-Id: { $ref: "#/components/headers/RequestID" }
      content: { application/json: { schema: { allOf: [*outcome, { properties: { code: { enum: [ok] } } }] } } }
    Refused:
      description: Nothing changed. Final for this token.
      headers: *decided
      content:
        application/json:
          schema:
            allOf:
              - *outcome
              - properties: { code: { enum: [full, already_selected, not_held, already_confirmed, not_eligible, round_closed, stale, token_expired] } }
    Unknown:
      description: Nothing changed. Final for this token.
      headers: *decided
      content: { application/json: { schema: { allOf: [*outcome, { properties: { code: { enum: [unknown_teacher, unknown_topic, unknown_student] } } }] } } }
    NotShown:
      description: There is no such person, or the caller may not see them.
      content: { application/json: { schema: { allOf: [*outcome, { properties: { code: { enum: [not_found] } } }] } } }
    Reused:
      description: The token's first answer stands.
      content: { application/json: { schema: { allOf: [*outcome, { properties: { code: { enum: [token_reused] } } }] } } }
    BadRequest:
      description: Nothing was decided.
      content: { application/json: { schema: { allOf: [*outcome, { properties: { code: { enum: [bad_request, token_missing, token_invalid] } } }] } } }
    Unauthorized:
      description: Sign in.
      content: { application/json: { schema: { allOf: [*outcome, { properties: { code: { enum: [unauthorized] } } }] } } }
    Forbidden:
      description: Not for this role, from another site, or not a rehearsal.
      content: { application/json: { schema: { allOf: [*outcome, { properties: { code: { enum: [forbidden] } } }] } } }
    TooMany:
      description: >-
        Send the same request again. In a live cohort, a request that would be a person's 1,001st
        refusal of the day is `rate_limited` until midnight UTC; one that succeeds is not held back.
      headers: &retry
        Retry-After: { $ref: "#/components/headers/RetryAfter" }
      content: { application/json: { schema: { allOf: [*outcome, { properties: { code: { enum: [in_flight, rate_limited] } } }] } } }
    Busy:
      description: The outcome is unknown. Send the same request again.
      headers: *retry
      content: { application/json: { schema: { allOf: [*outcome, { properties: { code: { enum: [busy] } } }] } } }
    Round:
      description: The latest round.
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            required: [name, phase, now, rehearsal]
            properties:
              name: { type: string }
              mode: { $ref: "#/components/schemas/Mode" }
              phase: { type: string, enum: [none, upcoming, open, closed, published, cancelled] }
              opens: { $ref: "#/components/schemas/Time" }
              closes: { $ref: "#/components/schemas/Time" }
              by: { type: string, enum: [teacher, topic] }
              max_choices: { type: integer }
              min_choices: { type: integer, description: "A shorter list is saved, but is incomplete." }
              max_per_teacher: { type: integer, description: The most of one teacher's topics that a list may name. }
              hide_grades: { type: boolean }
              pass: { type: integer, description: "Of a ranked round, from its deadline until it ends." }
              pass_since: { $ref: "#/components/schemas/Time" }
              zone: { type: string }
              now: { $ref: "#/components/schemas/Time" }
              rehearsal: { type: boolean }
  schemas:
    Time: { type: string, format: date-time }
    IDs: { type: array, items: { type: string } }
    Role: { type: string, enum: [student, teacher, office] }
    Mode: { type: string, enum: [rush, ranked, apply] }
    State: { type: string, enum: [INIT, SELECTING, SELECTED, CONFIRMED] }
    Limit: { type: string, enum: [teacher, quota, topic], description: The widest limit that has no seat. }
    Quotas:
      type: array
      items:
        type: object
        additionalProperties: false
        required: [type, capacity, remain]
        properties:
          type: { type: string }
          capacity: { type: integer }
          remain: { type: integer }
    Choice:
      type: object
      description: A teacher or, in a round by topic, a topic.
      anyOf: [{ required: [teacher_id] }, { required: [topic_id] }]
      properties:
        teacher_id: { type: string }
        topic_id: { type: string }
    LastSeen:
      type: object
      description: What the caller last saw. A mismatch is `stale`.
      properties:
        round: { type: string, description: The round's name. }
        version: { type: integer, format: int64, description: The student's version. }
    Outcome:
      type: object
      description: The student's standing is left out where the caller may not see it, or several were decided.
      additionalProperties: false
      required: [code, message]
      properties:
        code: { type: string }
        message: { type: string }
        state: { $ref: "#/components/schemas/State" }
        teacher_id: { type: string }
        version: { type: integer, format: int64 }
        student_id: { type: string, description: Who stopped a decision on several students. }
        topic_id: { type: string }
        limit: { $ref: "#/components/schemas/Limit" }
        cause:
          type: string
          description: What the code leaves unsaid.
          enum: [major, topic_major, topic_type, rejected, unknown, applied, no_answer, too_late, list_length, max_per_teacher, by_topic, by_teacher, backups]
        choice: { type: string, description: The ID of the teacher or topic that `cause` is about. }
    Topics:
      type: object
      required: [topics]
      properties:
        topics: { type: array, items: { $ref: "#/components/schemas/Topic" } }
    TopicTexts:
      type: object
      required: [title, capacity]
      properties:
        title: { type: string }
        description: { type: string }
        majors: { $ref: "#/components/schemas/IDs" }
        types: { $ref: "#/components/schemas/IDs" }
        capacity: { type: integer }
    Topic:
      allOf:
        - $ref: "#/components/schemas/TopicTexts"
        - required: [id, teacher_id, remain]
          properties:
            id: { type: string }
            teacher_id: { type: string }
            remain: { type: integer }
    OwnTopics:
      type: object
      required: [topics]
      properties:
        topics: { type: array, items: { $ref: "#/components/schemas/OwnTopic" } }
    OwnTopic:
      allOf:
        - $ref: "#/components/schemas/Topic"
        - required: [teacher_name, status]
          properties:
            teacher_name: { type: string }
            status: { type: string, enum: [proposed, approved, declined, withdrawn] }
            proposal:
              description: What waits for the office, or was declined by it.
              allOf:
                - $ref: "#/components/schemas/TopicTexts"
                - properties: { topic_id: { type: string }, declined: { type: boolean }, reason: { type: string } }
    Profile:
      type: object
      additionalProperties: false
      required: [teacher_id, areas, introduction, link]
      properties:
        teacher_id: { type: string }
        areas: { type: string }
        introduction: { type: string }
        link: { type: string }
    Statement:
      type: object
      additionalProperties: false
      required: [student_id, statement]
      properties:
        student_id: { type: string }
        statement: { type: string }
    Ranking:
      type: object
      required: [students]
      properties:
        students:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [student_id, name, major, wishes]
            properties:
              student_id: { type: string }
              name: { type: string }
              major: { type: string }
              type: { type: string }
              class: { type: string }
              grade: { type: number, description: "Left out, like `class_rank`, where the round hides grades." }
              class_rank: { type: integer }
              statement: { type: string }
              position: { type: integer, description: "In the caller's ranking, from 1." }
              wishes:
                type: array
                description: What the student asked of the caller, with its place on their list.
                items: { type: object, properties: { topic_id: { type: string }, title: { type: string }, rank: { type: integer } } }
    Teacher:
      type: object
      additionalProperties: false
      required: [id, name, capacity, remain]
      properties:
        id: { type: string }
        name: { type: string }
        capacity: { type: integer }
        remain: { type: integer }
        department: { type: string }
        areas: { type: string }
        majors: { $ref: "#/components/schemas/IDs" }
        quotas: { $ref: "#/components/schemas/Quotas" }
