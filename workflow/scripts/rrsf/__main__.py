from rrsf.cli import main

main()
