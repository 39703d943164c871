"""What must hold afterwards. Each check yields its violations."""

from collections import defaultdict
from itertools import groupby

from tests.reliability.chaos.evidence import task_of


def violations(evidence):
    found = {check.__name__: list(check(evidence)) for check in CHECKS}
    return {name: problems for name, problems in found.items() if problems}


def every_accepted_run_has_exactly_one_end(evidence):
    tasks = _tasks(evidence)
    for number, key in evidence.seen.accepted.items():
        if tasks.get(number) != [key]:
            yield f"task {number} was accepted as {key}, and is stored as {tasks.get(number)}"
    for key, run in evidence.runs.items():
        ends = [event["result"]["state"] for event in _events(evidence, key, "end")]
        if ends != [run.state] or run.ended_at is None:
            yield f"{key} is {run.state}, and has the ends {ends}"


def no_prompt_ran_twice(evidence):
    for number, times in evidence.sent.items():
        if times > 1:
            yield f"task {number} was sent {times} times"


def what_is_said_not_to_have_run_did_not(evidence):
    for number, keys in _tasks(evidence).items():
        if number in evidence.seen.refused:
            yield f"task {number} was refused, and is stored as {keys}"
        if evidence.sent[number] and evidence.runs[keys[0]].started_at is None:
            yield f"task {number} was sent, but {keys} never began"


def only_finished_work_is_completed(evidence):
    for number, keys in _tasks(evidence).items():
        run = evidence.runs[keys[0]]
        if run.state == "completed" and not run.reply.endswith(f"done {number}."):
            yield f"{keys} completed with the reply {run.reply!r}"


def nothing_that_a_client_read_is_lost(evidence):
    for name, events in evidence.events.items():
        if [event["seq"] for event in events] != list(range(1, len(events) + 1)):
            yield f"the events of {name} have a gap"
    for (name, seq), event in evidence.seen.events.items():
        stored = evidence.events.get(name, [])[seq - 1 : seq]
        if not stored or stored[0] != stored[0] | event:
            yield f"{name} showed {event}, and has {stored}"
    for result in evidence.seen.results.values():
        run = evidence.runs.get((result["worker"], result["run"]))
        if run is None or result != result | run.result().model_dump(mode="json"):
            yield f"a client was given {result}, and the store has {run}"


def each_notice_came_once(evidence):
    """A command that waits gets the end itself, so its run may have no notice."""
    ids = defaultdict(set)
    for notice in evidence.seen.notices:
        ids[notice["job"]].add(notice["id"])
        if notice["again"]:
            yield f"it came again after its acknowledgement: {notice['headline']}"
    detached = {evidence.seen.accepted[number] for number in evidence.seen.detached}
    for key, run in evidence.runs.items():
        if not (key in detached) <= len(ids[run.job]) <= 1:
            yield f"{key} had {len(ids[run.job])} notices"


def no_two_writers_overlapped(evidence):
    for project, log in evidence.writers.items():
        finished = set()
        for number, _ in groupby(log):
            if number in finished:
                yield f"task {number} wrote in {project} after another had begun"
            finished.add(number)


def no_process_socket_or_lock_is_left(evidence):
    return evidence.leftovers


def nothing_failed_inside(evidence):
    return evidence.errors


def _events(evidence, key, kind):
    name, number = key
    return [each for each in evidence.events[name] if (each["run"], each["kind"]) == (number, kind)]


def _tasks(evidence):
    tasks = defaultdict(list)
    for key in evidence.runs:
        for prompt in _events(evidence, key, "prompt"):
            tasks[task_of(prompt["text"])].append(key)
    return tasks


CHECKS = [
    every_accepted_run_has_exactly_one_end,
    no_prompt_ran_twice,
    what_is_said_not_to_have_run_did_not,
    only_finished_work_is_completed,
    nothing_that_a_client_read_is_lost,
    each_notice_came_once,
    no_two_writers_overlapped,
    no_process_socket_or_lock_is_left,
    nothing_failed_inside,
]
