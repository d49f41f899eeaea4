<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
  <teiHeader>
    <fileDesc>
      <titleStmt>
        <title>Twelve Latin nouns of the first and second declension</title>
      </titleStmt>
      <publicationStmt>
        <p>A sample for lexconv.</p>
      </publicationStmt>
      <sourceDesc>
        <p>Model-written.</p>
      </sourceDesc>
    </fileDesc>
    <encodingDesc>
      <fsdDecl>
        <fsDecl type="noun">
          <fsDescr>Any noun.</fsDescr>
          <fDecl name="POS" optional="false">
            <vRange><symbol value="noun"/></vRange>
          </fDecl>
          <fDecl name="GENDER" optional="false">
            <vRange>
              <vAlt>
                <symbol value="masc"/>
                <symbol value="fem"/>
                <symbol value="neut"/>
              </vAlt>
            </vRange>
          </fDecl>
          <fDecl name="STEM">
            <vRange><string/></vRange>
          </fDecl>
          <fDecl name="GLOSS">
            <vRange><string/></vRange>
          </fDecl>
          <fDecl name="ANIMATE">
            <vRange>
              <vAlt>
                <binary value="true"/>
                <binary value="false"/>
              </vAlt>
            </vRange>
            <vDefault><binary value="false"/></vDefault>
          </fDecl>
        </fsDecl>
        <fsDecl type="first" baseTypes="noun">
          <fsDescr>The a-stems, feminine unless they say otherwise.</fsDescr>
          <fDecl name="GENDER" optional="false">
            <vRange>
              <vAlt>
                <symbol value="masc"/>
                <symbol value="fem"/>
              </vAlt>
            </vRange>
            <vDefault><symbol value="fem"/></vDefault>
          </fDecl>
          <fDecl name="ENDING" optional="false">
            <vRange>
              <fs>
                <f name="NOM-SG"><string>a</string></f>
                <f name="ACC-SG"><string>am</string></f>
                <f name="GEN-SG"><string>ae</string></f>
              </fs>
            </vRange>
          </fDecl>
        </fsDecl>
        <fsDecl type="second" baseTypes="noun">
          <fsDescr>The o-stems.</fsDescr>
          <fDecl name="ENDING" optional="false">
            <vRange>
              <fs>
                <f name="ACC-SG"><string>um</string></f>
                <f name="GEN-SG"><string>ī</string></f>
              </fs>
            </vRange>
          </fDecl>
        </fsDecl>
        <fsDecl type="second-us" baseTypes="second">
          <fsDescr>The o-stems in -us, masculine unless they say otherwise.</fsDescr>
          <fDecl name="GENDER" optional="false">
            <vRange>
              <vAlt>
                <symbol value="masc"/>
                <symbol value="fem"/>
              </vAlt>
            </vRange>
            <vDefault><symbol value="masc"/></vDefault>
          </fDecl>
          <fDecl name="ENDING" optional="false">
            <vRange>
              <fs>
                <f name="NOM-SG"><string>us</string></f>
              </fs>
            </vRange>
          </fDecl>
        </fsDecl>
        <fsDecl type="neuter" baseTypes="noun">
          <fsDescr>A neuter's accusative is its nominative.</fsDescr>
          <fDecl name="GENDER" optional="false">
            <vRange><symbol value="neut"/></vRange>
          </fDecl>
          <fDecl name="ENDING" optional="false">
            <vRange>
              <fs>
                <f name="NOM-SG"><vLabel name="L1"/></f>
                <f name="ACC-SG"><vLabel name="L1"/></f>
              </fs>
            </vRange>
          </fDecl>
        </fsDecl>
        <fsDecl type="second-neuter" baseTypes="second neuter">
          <fsDescr>The o-stems in -um.</fsDescr>
          <fDecl name="ENDING" optional="false">
            <vRange>
              <fs>
                <f name="NOM-SG"><string>um</string></f>
              </fs>
            </vRange>
          </fDecl>
        </fsDecl>
      </fsdDecl>
    </encodingDesc>
  </teiHeader>
  <text>
    <body>
      <div>
        <fLib>
          <f xml:id="masc" name="GENDER"><symbol value="masc"/></f>
          <f xml:id="fem" name="GENDER"><symbol value="fem"/></f>
          <f xml:id="animate" name="ANIMATE"><binary value="true"/></f>
        </fLib>
        <fvLib>
          <fs n="rosa" type="first">
            <f name="STEM"><string>ros</string></f>
            <f name="GLOSS"><string>rose</string></f>
          </fs>
          <fs n="aqua" type="first">
            <f name="STEM"><string>aqu</string></f>
            <f name="GLOSS"><string>water</string></f>
          </fs>
          <fs n="puella" type="first" feats="#animate">
            <f name="STEM"><string>puell</string></f>
            <f name="GLOSS"><string>girl</string></f>
          </fs>
          <fs n="nauta" type="first" feats="#animate #masc">
            <f name="STEM"><string>naut</string></f>
            <f name="GLOSS"><string>sailor</string></f>
          </fs>
          <fs n="agricola" type="first" feats="#animate #masc">
            <f name="STEM"><string>agricol</string></f>
            <f name="GLOSS"><string>farmer</string></f>
          </fs>
          <fs n="hortus" type="second-us">
            <f name="STEM"><string>hort</string></f>
            <f name="GLOSS"><string>garden</string></f>
          </fs>
          <fs n="mūrus" type="second-us">
            <f name="STEM"><string>mūr</string></f>
            <f name="GLOSS"><string>wall</string></f>
          </fs>
          <fs n="dominus" type="second-us" feats="#animate">
            <f name="STEM"><string>domin</string></f>
            <f name="GLOSS"><string>master</string></f>
          </fs>
          <fs n="fāgus" type="second-us" feats="#fem">
            <f name="STEM"><string>fāg</string></f>
            <f name="GLOSS"><string>beech</string></f>
          </fs>
          <fs n="bellum" type="second-neuter">
            <f name="STEM"><string>bell</string></f>
            <f name="GLOSS"><string>war</string></f>
          </fs>
          <fs n="dōnum" type="second-neuter">
            <f name="STEM"><string>dōn</string></f>
            <f name="GLOSS"><string>gift</string></f>
          </fs>
          <fs n="templum" type="second-neuter">
            <f name="STEM"><string>templ</string></f>
            <f name="GLOSS"><string>temple</string></f>
          </fs>
        </fvLib>
      </div>
    </body>
  </text>
</TEI>
