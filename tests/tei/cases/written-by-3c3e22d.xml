<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
  <teiHeader>
    <fileDesc>
      <titleStmt>
        <title>in</title>
      </titleStmt>
      <extent>5 entries</extent>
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
        <!-- 5 entries: Arm, Bein, Hand, ... -->
        <fsDecl type="entry" rend="class">
          <fDecl name="_none" optional="true"><vRange><fs/></vRange></fDecl>
        </fsDecl>
        <!-- 3 entries: Arm, Bein, Hand -->
        <fsDecl type="pos-n" baseTypes="entry" rend="class">
          <fDecl name="gramGrp" optional="false">
            <vRange>
              <fs>
                <f name="pos"><symbol value="n"/></f>
              </fs>
            </vRange>
          </fDecl>
          <fDecl name="usg" optional="false">
            <vRange>
              <fs>
                <f name="_type"><string>ob solete*</string></f>
                <f name="lb">
                  <fs>
                    <f name="_x0040_break" n="@break"><symbol value="no"/></f>
                  </fs>
                </f>
                <f name="metamark"><symbol value="*"/></f>
              </fs>
            </vRange>
          </fDecl>
          <fDecl name="lbl" optional="false">
            <vRange>
              <fs>
                <f name="unclear">
                  <fs>
                    <f name="c">
                      <vColl org="set" rend="variants">
                        <symbol value="i"/>
                        <symbol value="n"/>
                      </vColl>
                    </f>
                  </fs>
                </f>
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
        <fvLib>
          <fs type="pos-n" n="Arm">
            <f name="form">
              <fs>
                <f name="orth"><symbol value="Arm"/></f>
              </fs>
            </f>
          </fs>
          <fs type="pos-n" n="Bein">
            <f name="form">
              <fs>
                <f name="orth"><symbol value="Bein"/></f>
              </fs>
            </f>
          </fs>
          <fs type="pos-n" n="Hand">
            <f name="form">
              <fs>
                <f name="orth"><symbol value="Hand"/></f>
              </fs>
            </f>
          </fs>
          <fs type="entry" n="gehen">
            <f name="form">
              <fs>
                <f name="orth"><symbol value="gehen"/></f>
              </fs>
            </f>
            <f name="gramGrp">
              <fs>
                <f name="pos"><symbol value="v"/></f>
              </fs>
            </f>
          </fs>
          <fs type="entry" n="und">
            <f name="cat"><symbol value="conj"/></f>
          </fs>
        </fvLib>
      </div>
    </body>
  </text>
</TEI>
