"""`cardfold worker`."""

import click


@click.command()
@click.argument("queue", type=click.Choice(["bots", "simulations"], case_sensitive=False))
def worker(queue: str) -> None:
    """Run one worker, on the Redis of REDIS_URL.

    \b
    Example:
      REDIS_URL=redis://localhost:6379 cardfold worker bots
    """
    from workers.worker import main

    main(queue)
