"""One module a command, holding a function (or a Typer group) of the module's name.

Every module is imported for `sakuin --help`, so heavy imports belong inside the function.
"""
