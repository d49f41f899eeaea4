<?xml version="1.0" encoding="UTF-8"?>
<!-- Table columns: ["lemma", "gender", "nom|sg", "gen|sg", "nom|pl", "dat|pl", "note"] Word forms: {"roots": ["root"], "forms": ["nom|sg", "gen|sg", "nom|pl", "dat|pl"]} -->
<TEI xmlns="http://www.tei-c.org/ns/1.0">
  <teiHeader>
    <fileDesc>
      <titleStmt>
        <title>n2</title>
      </titleStmt>
      <extent>8 entries</extent>
      <publicationStmt>
        <p>No publication details are recorded.</p>
      </publicationStmt>
      <sourceDesc>
        <p>Converted from a machine-readable lexicon by lexconv.</p>
      </sourceDesc>
    </fileDesc>
    <encodingDesc>
      <p>Each <gi>fs</gi> of the <gi>fvLib</gi> is an entry, named by <att>n</att>. Where an
        <gi>fsDecl</gi> declares its <att>type</att>, the entry also has every value that this
        declaration and its <att>baseTypes</att> require.</p>
      <p>In the name of a feature or type, _xHHHH_ is the character with that hexadecimal code
        point, and a final _n2_ tells two bearers of one name apart. The same holds for a
        <gi>string</gi> or an entry's name where <att>rend</att> is <val>escaped</val>; such a
        string of the form {kind content} is a value for which TEI has no element. The features
        FIRST and REST are the head and tail of a list, _type is the type of the structure that
        bears it, and _none is never used: it fills a declaration that would be empty.</p>
      <fsdDecl>
        <!-- 8 entries: Tag, Berg, Hund, ... -->
        <fsDecl type="entry" rend="class">
          <fDecl name="nom" optional="false">
            <vRange>
              <fs>
                <f name="sg">
                  <fs>
                    <f name="REST"><vColl org="list"/></f>
                  </fs>
                </f>
              </fs>
            </vRange>
          </fDecl>
          <fDecl name="dat" optional="true"><vRange><vNot><symbol value="_none"/></vNot></vRange></fDecl>
          <fDecl name="gen" optional="true"><vRange><vNot><symbol value="_none"/></vNot></vRange></fDecl>
          <fDecl name="root" optional="true"><vRange><vNot><symbol value="_none"/></vNot></vRange></fDecl>
          <fsConstraints>
            <cond>
              <fs/>
              <then/>
              <fs>
                <f name="root"><vLabel name="L1"/></f>
                <f name="nom">
                  <fs>
                    <f name="sg">
                      <fs>
                        <f name="FIRST"><vLabel name="L1"/></f>
                      </fs>
                    </f>
                  </fs>
                </f>
              </fs>
            </cond>
          </fsConstraints>
        </fsDecl>
        <!-- Definition: entry where gender = m -->
        <!-- 4 entries: Tag, Berg, Hund, ... -->
        <fsDecl type="masculine" baseTypes="entry" rend="class">
          <fDecl name="gender" optional="false">
            <vRange><symbol value="m"/></vRange>
          </fDecl>
          <fDecl name="gen" optional="false">
            <vRange>
              <fs>
                <f name="sg">
                  <fs>
                    <f name="REST">
                      <vColl org="list">
                        <string>es</string>
                      </vColl>
                    </f>
                  </fs>
                </f>
              </fs>
            </vRange>
          </fDecl>
          <fsConstraints>
            <cond>
              <fs/>
              <then/>
              <fs>
                <f name="root"><vLabel name="L1"/></f>
                <f name="gen">
                  <fs>
                    <f name="sg">
                      <fs>
                        <f name="FIRST"><vLabel name="L1"/></f>
                      </fs>
                    </f>
                  </fs>
                </f>
              </fs>
            </cond>
          </fsConstraints>
        </fsDecl>
        <!-- Definition: entry where gender = f -->
        <!-- 4 entries: Frau, Uhr, Zahl, ... -->
        <fsDecl type="feminine" baseTypes="entry" rend="class">
          <fDecl name="gender" optional="false">
            <vRange><symbol value="f"/></vRange>
          </fDecl>
          <fDecl name="gen" optional="false">
            <vRange>
              <fs>
                <f name="sg">
                  <fs>
                    <f name="REST"><vColl org="list"/></f>
                  </fs>
                </f>
              </fs>
            </vRange>
          </fDecl>
          <fsConstraints>
            <cond>
              <fs/>
              <then/>
              <fs>
                <f name="root"><vLabel name="L1"/></f>
                <f name="gen">
                  <fs>
                    <f name="sg">
                      <fs>
                        <f name="FIRST"><vLabel name="L1"/></f>
                      </fs>
                    </f>
                  </fs>
                </f>
              </fs>
            </cond>
          </fsConstraints>
        </fsDecl>
      </fsdDecl>
    </encodingDesc>
  </teiHeader>
  <text>
    <body>
      <div>
        <fvLib>
          <fs type="masculine" n="Tag">
            <f name="root"><vLabel name="L1"><string>Tag</string></vLabel></f>
            <f name="dat">
              <fs>
                <f name="pl">
                  <vColl org="list">
                    <vLabel name="L1"/>
                    <string>en</string>
                  </vColl>
                </f>
              </fs>
            </f>
            <f name="nom">
              <fs>
                <f name="pl">
                  <vColl org="list">
                    <vLabel name="L1"/>
                    <string>e</string>
                  </vColl>
                </f>
              </fs>
            </f>
          </fs>
          <fs type="masculine" n="Berg">
            <f name="root"><vLabel name="L1"><string>Berg</string></vLabel></f>
            <f name="dat">
              <fs>
                <f name="pl">
                  <vColl org="list">
                    <vLabel name="L1"/>
                    <string>en</string>
                  </vColl>
                </f>
              </fs>
            </f>
            <f name="nom">
              <fs>
                <f name="pl">
                  <vColl org="list">
                    <vLabel name="L1"/>
                    <string>e</string>
                  </vColl>
                </f>
              </fs>
            </f>
          </fs>
          <fs type="masculine" n="Hund">
            <f name="root"><vLabel name="L1"><string>Hund</string></vLabel></f>
            <f name="dat">
              <fs>
                <f name="pl">
                  <vColl org="list">
                    <vLabel name="L1"/>
                    <string>en</string>
                  </vColl>
                </f>
              </fs>
            </f>
            <f name="nom">
              <fs>
                <f name="pl">
                  <vColl org="list">
                    <vLabel name="L1"/>
                    <string>e</string>
                  </vColl>
                </f>
              </fs>
            </f>
          </fs>
          <fs type="masculine" n="Sand">
            <f name="root"><string>Sand</string></f>
          </fs>
          <fs type="feminine" n="Frau">
            <f name="root"><vLabel name="L1"><string>Frau</string></vLabel></f>
            <f name="dat">
              <fs>
                <f name="pl">
                  <vColl org="list">
                    <vLabel name="L1"/>
                    <string>en</string>
                  </vColl>
                </f>
              </fs>
            </f>
            <f name="nom">
              <fs>
                <f name="pl">
                  <vColl org="list">
                    <vLabel name="L1"/>
                    <string>en</string>
                  </vColl>
                </f>
              </fs>
            </f>
          </fs>
          <fs type="feminine" n="Uhr">
            <f name="root"><vLabel name="L1"><string>Uhr</string></vLabel></f>
            <f name="dat">
              <fs>
                <f name="pl">
                  <vColl org="list">
                    <vLabel name="L1"/>
                    <string>en</string>
                  </vColl>
                </f>
              </fs>
            </f>
            <f name="nom">
              <fs>
                <f name="pl">
                  <vColl org="list">
                    <vLabel name="L1"/>
                    <string>en</string>
                  </vColl>
                </f>
              </fs>
            </f>
          </fs>
          <fs type="feminine" n="Zahl">
            <f name="root"><vLabel name="L1"><string>Zahl</string></vLabel></f>
            <f name="dat">
              <fs>
                <f name="pl">
                  <vColl org="list">
                    <vLabel name="L1"/>
                    <string>en</string>
                  </vColl>
                </f>
              </fs>
            </f>
            <f name="nom">
              <fs>
                <f name="pl">
                  <vColl org="list">
                    <vLabel name="L1"/>
                    <string>en</string>
                  </vColl>
                </f>
              </fs>
            </f>
          </fs>
          <fs type="feminine" n="Milch">
            <f name="root"><string>Milch</string></f>
            <f name="dat">
              <fs>
                <f name="pl">
                  <vColl org="list">
                    <string>#DEF#</string>
                  </vColl>
                </f>
              </fs>
            </f>
            <f name="nom">
              <fs>
                <f name="pl">
                  <vColl org="list">
                    <string>#DEF#</string>
                  </vColl>
                </f>
              </fs>
            </f>
          </fs>
        </fvLib>
      </div>
    </body>
  </text>
</TEI>
