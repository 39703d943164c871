name: cliworker_guard
description: Asks the ACP client before any tool that can change something.
# Hermes loads a bundled backend without an entry in the person's configuration.
kind: backend
