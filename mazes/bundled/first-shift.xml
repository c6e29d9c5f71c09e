<?xml version="1.0" encoding="UTF-8"?>
<maze version="1" name="first-shift" width="11" height="7">
  <tools hammers="2" chisels="2"/>
  <row>###########</row>
  <row>#*..#...**#</row>
  <row>#.#.#.#.###</row>
  <row>#...S.#...E</row>
  <row>#.###...#.#</row>
  <row>#...*##...#</row>
  <row>###########</row>
</maze>
