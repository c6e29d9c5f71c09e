def dig(miner):
    # move() takes one step. It gives False if the way is blocked.
    while miner.move():
        print("I am at", miner.position)
    print("I bumped into:", miner.ahead)
