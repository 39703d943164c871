"""How much a snapshot takes on. Past these, the result says what was not measured."""

MIB = 1024 * 1024

FILE_BYTES = 64 * MIB
# What one snapshot may have to store: everything the first time, then only what changed.
NEW_FILES = 250_000
NEW_BYTES = 2048 * MIB

SCAN_SECONDS = 60.0
# For the first look at a home folder, or at one that is in no repository.
GLANCE_SECONDS = 5.0
