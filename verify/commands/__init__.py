"""One module for each subcommand, with `add_arguments(parser)` and `run(args) -> int`. `verify.cli` lists them."""
