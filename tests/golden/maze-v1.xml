<?xml version="1.0" encoding="UTF-8"?>
<maze version="1" name="Zoë's &quot;pick &amp; shovel&quot;" width="7" height="4">
  <tools hammers="2" chisels="3"/>
  <row>#######</row>
  <row>#S..**#</row>
  <row>#.#...E</row>
  <row>#######</row>
  <start x="2" y="1" facing="west"/>
  <start x="1" y="2"/>
</maze>
