name: cliworker
version: "1.0"
description: Run coding CLIs as named background workers.
