from cliworker.commands.main import main

main()
