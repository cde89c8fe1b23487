from squaredeal.cli.main import run

run()
