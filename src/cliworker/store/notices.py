"""The table of notices that have not yet reached their conversation."""

import sqlite3

from cliworker.model.notice import Notice


class Notices:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._execute = connection.execute

    def add(self, notice: Notice) -> Notice:
        cursor = self._execute(
            "INSERT INTO notices (conversation, worker, job, data) VALUES (?, ?, ?, ?)",
            (notice.conversation, notice.worker, notice.job, notice.model_dump_json()),
        )
        return notice.model_copy(update={"id": cursor.lastrowid})

    def pending(self, conversation: str) -> list[Notice]:
        query = "SELECT json_set(data, '$.id', id) FROM notices WHERE conversation = ? ORDER BY id"
        return [
            Notice.model_validate_json(data) for [data] in self._execute(query, (conversation,))
        ]

    def of_job(self, conversation: str, job: str) -> list[int]:
        query = "SELECT id FROM notices WHERE conversation = ? AND job = ?"
        return [id for [id] in self._execute(query, (conversation, job))]

    def conversation_of(self, id: int) -> str | None:
        query = "SELECT conversation FROM notices WHERE id = ?"
        return next((conversation for [conversation] in self._execute(query, (id,))), None)

    def delete(self, id: int) -> None:
        self._execute("DELETE FROM notices WHERE id = ?", (id,))

    def delete_for_job(self, conversation: str, job: str) -> None:
        self._execute("DELETE FROM notices WHERE conversation = ? AND job = ?", (conversation, job))

    def delete_for_worker(self, worker: int) -> None:
        self._execute("DELETE FROM notices WHERE worker = ?", (worker,))
