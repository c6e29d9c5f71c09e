<?xml version="1.0" encoding="UTF-8"?>
<maze version="1" name="first-shift" width="9" height="5">
  <tools hammers="2" chisels="2"/>
  <row>#########</row>
  <row>#S..#.**#</row>
  <row>#.#...#*#</row>
  <row>#.*.#...E</row>
  <row>#########</row>
</maze>
