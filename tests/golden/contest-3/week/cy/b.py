from diamondmine.client.bots.crew.mind import Crew


class Mine(Crew):
    pass
