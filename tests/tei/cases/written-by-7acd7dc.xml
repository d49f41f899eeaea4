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
      <p>Each <gi>entry</gi> is given in full. The <att>type</att> of an <gi>fs</gi> directly in
        it is its class, whose <gi>fsDecl</gi> says what the members have in common: a feature
        there is an element, with its <att>type</att> after an underscore, or an attribute.</p>
      <p>In the name of a feature or type, _xHHHH_ is the character with that hexadecimal code
        point, and a final _n2_ tells two bearers of one name apart. The same holds for a
        <gi>string</gi> or an entry's name where <att>rend</att> is <val>escaped</val>; such a
        string of the form {kind content} is a value for which TEI has no element. The features
        FIRST and REST are the head and tail of a list, _type is the type of the structure that
        bears it, and _none is never used: it fills a declaration that would be empty.</p>
      <fsdDecl>
        <!-- 5 entries: Arm, Bein, Hand, ... -->
        <fsDecl type="entry" rend="class">
          <fDecl name="cat" optional="true"><vRange><vNot><symbol value="_none"/></vNot></vRange></fDecl>
          <fDecl name="form" optional="true"><vRange><vNot><symbol value="_none"/></vNot></vRange></fDecl>
          <fDecl name="gramGrp" optional="true"><vRange><vNot><symbol value="_none"/></vNot></vRange></fDecl>
        </fsDecl>
        <!-- Definition: entry where usg|lb|@break = no -->
        <!-- 3 entries: Arm, Bein, Hand -->
        <fsDecl type="non-break" baseTypes="entry" rend="class">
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
                <f name="_x007B_text_x007D_" n="{text}"><string>ob&lt;lb/&gt; solete&lt;metamark/&gt;</string></f>
              </fs>
            </vRange>
          </fDecl>
          <fDecl name="lbl" optional="false">
            <vRange>
              <fs>
                <f name="_type"><string>i n</string></f>
                <f name="unclear">
                  <fs>
                    <f name="c">
                      <vColl org="set" rend="variants">
                        <symbol value="i"/>
                        <symbol value="n"/>
                      </vColl>
                    </f>
                    <f name="_x007B_order_x007D_" n="{order}"><string>c c</string></f>
                  </fs>
                </f>
                <f name="_x007B_text_x007D_" n="{text}"><string>&lt;unclear/&gt;</string></f>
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
        <entry>
          <form>
            <orth>Arm</orth>
          </form>
          <gramGrp>
            <pos>n</pos>
          </gramGrp>
          <usg>ob<lb break="no"/> solete<metamark>*</metamark></usg>
          <lbl><unclear><c>i</c><c>n</c></unclear></lbl>
          <fs type="non-break"/>
        </entry>
        <entry>
          <form>
            <orth>Bein</orth>
          </form>
          <gramGrp>
            <pos>n</pos>
          </gramGrp>
          <usg>ob<lb break="no"/> solete<metamark>*</metamark></usg>
          <lbl><unclear><c>i</c><c>n</c></unclear></lbl>
          <fs type="non-break"/>
        </entry>
        <entry>
          <form>
            <orth>Hand</orth>
          </form>
          <gramGrp>
            <pos>n</pos>
          </gramGrp>
          <usg>ob<lb break="no"/> solete<metamark>*</metamark></usg>
          <lbl><unclear><c>i</c><c>n</c></unclear></lbl>
          <fs type="non-break"/>
        </entry>
        <entry>
          <form>
            <orth>gehen</orth>
          </form>
          <gramGrp>
            <pos>v</pos>
          </gramGrp>
          <fs type="entry"/>
        </entry>
          <fs type="entry" n="und">
            <f name="cat"><symbol value="conj"/></f>
          </fs>
      </div>
    </body>
  </text>
</TEI>
