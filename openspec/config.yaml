schema: spec-driven

context: |
  cliworker runs coding CLIs as named background workers, for a person in a terminal or an agent harness.
  A harness is the agent application that the person talks to, and a conversation is one chat in it.
  A worker is a name, a CLI, a selection (model, effort, role, access) and one native session. A run is one turn of a worker.
  An adapter knows one CLI. A lane is a standing worker that belongs to no single conversation.
  doc/architecture.md maps the code, and schemas/ has the exact shapes of results, events, tools and the config.

rules:
  specs:
    - State only what the code does. Change a spec in the same commit as its behaviour.
    - Describe what a person, a model or a plugin can observe, with the names that they see.
    - Give each requirement a scenario with concrete input and outcome.
    - Leave what is particular to one CLI to its page in doc/clis/.
