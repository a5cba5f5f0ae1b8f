web: python -m cardfold web --host 0.0.0.0
bots: python -m cardfold worker bots
simulations: python -m cardfold worker simulations
