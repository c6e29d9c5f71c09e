<maze width="9" height="3"><tools hammers="1" chisels="1"/>
<row>#E#######</row><row>#.S*****#</row><row>#########</row>
<start x="1" y="1" facing="east"/></maze>