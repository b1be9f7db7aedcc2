from loraicn.cli import main

main()
