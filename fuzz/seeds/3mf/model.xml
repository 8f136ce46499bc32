<model xmlns:m="x/material/" requiredextensions="m"><resources>
<basematerials id="1"><base displaycolor="#FF0000"/><base displaycolor="#0000FF80"/></basematerials>
<m:compositematerials id="2" matid="1" matindices="0 1"><m:composite values="0.5 0.2"/></m:compositematerials>
<m:texture2d id="3" path="/t.png" tilestyleu="clamp"/>
<m:texture2dgroup id="4" texid="3"><m:tex2coord u="0" v="1"/></m:texture2dgroup>
<m:multiproperties id="5" pids="2 4 1" blendmethods="mix multiply"><m:multi pindices="0 0 1"/></m:multiproperties>
<object id="6" name="a" pid="1" pindex="1"><mesh><vertices>
<vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="1" z="0"/></vertices><triangles>
<triangle v1="0" v2="1" v3="2"/><triangle v1="0" v2="2" v3="1" pid="5" p1="0" p2="0" p3="0"/></triangles></mesh></object>
<object id="7"><components><component objectid="6" transform="1 0 0 0 1 0 0 0 1 2 0 0"/>
<component objectid="6" path="/3D/3dmodel.model"/></components></object>
</resources><build><item objectid="7"/></build></model>
