"""Every fixed limit. Each is set well above real use."""

MIB = 1024 * 1024

PROMPT_CHARS = 1_000_000
"""The prompt with everything attached to it. Codex refuses more than 1,048,576."""
LINE_BYTES = 64 * MIB
REQUEST_BYTES = 64 * MIB
REPLY_CHARS = 32 * MIB
RUN_OUTPUT_CHARS = 256 * MIB
RUN_EVENTS = 1_000_000
RUN_STEPS = 50_000
OPEN_REQUESTS = 5_000
"""That a CLI has made of us, and whose answers it has not read."""
OPEN_QUESTIONS = 100
NESTING = 64
"""Of a schema, and of the JSON that answers it."""
STEP_OUTPUT_CHARS = 64 * 1024
NOISE_CHARS = MIB
QUEUED_PER_WORKER = 100
ACTIVE_RUNS = 1_000
MATCHING_SECONDS = 30
RETRIES = 20
IMAGES = 4
IMAGE_BYTES = 8 * MIB
HISTORY_BYTES = 8 * MIB
HISTORY_UPDATES = 10_000
FILE_BYTES = 512 * 1024
LOG_TAIL_BYTES = 64 * 1024
FOLDER_ENTRIES = 2_000
ATTACHMENTS = 200
