<?xml version="1.0" encoding="UTF-8"?>
<!-- Table columns: ["lemma", "gender", "nom|sg", "gen|sg", "nom|pl", "dat|pl", "note"] -->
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
                <f name="sg"><string rend="escaped">{concat {stem stem}}</string></f>
              </fs>
            </vRange>
          </fDecl>
        </fsDecl>
        <!-- 4 entries: Tag, Berg, Hund, ... -->
        <fsDecl type="like-Sand" baseTypes="entry" rend="class">
          <fDecl name="gender" optional="false">
            <vRange><symbol value="m"/></vRange>
          </fDecl>
          <fDecl name="gen" optional="false">
            <vRange>
              <fs>
                <f name="sg"><string rend="escaped">{concat {stem stem}|es}</string></f>
              </fs>
            </vRange>
          </fDecl>
        </fsDecl>
        <!-- 4 entries: Frau, Uhr, Zahl, ... -->
        <fsDecl type="like-Milch" baseTypes="entry" rend="class">
          <fDecl name="gender" optional="false">
            <vRange><symbol value="f"/></vRange>
          </fDecl>
          <fDecl name="gen" optional="false">
            <vRange>
              <fs>
                <f name="sg"><string rend="escaped">{concat {stem stem}}</string></f>
              </fs>
            </vRange>
          </fDecl>
        </fsDecl>
        <!-- 3 entries: Tag, Berg, Hund -->
        <fsDecl type="like-Tag" baseTypes="like-Sand" rend="class">
          <fDecl name="nom" optional="false">
            <vRange>
              <fs>
                <f name="pl"><string rend="escaped">{concat {stem stem}|e}</string></f>
              </fs>
            </vRange>
          </fDecl>
          <fDecl name="dat" optional="false">
            <vRange>
              <fs>
                <f name="pl"><string rend="escaped">{concat {stem stem}|en}</string></f>
              </fs>
            </vRange>
          </fDecl>
        </fsDecl>
        <!-- 3 entries: Frau, Uhr, Zahl -->
        <fsDecl type="like-Frau" baseTypes="like-Milch" rend="class">
          <fDecl name="nom" optional="false">
            <vRange>
              <fs>
                <f name="pl"><string rend="escaped">{concat {stem stem}|en}</string></f>
              </fs>
            </vRange>
          </fDecl>
          <fDecl name="dat" optional="false">
            <vRange>
              <fs>
                <f name="pl"><string rend="escaped">{concat {stem stem}|en}</string></f>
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
          <fs type="like-Tag" n="Tag">
            <f name="stem"><symbol value="Tag"/></f>
          </fs>
          <fs type="like-Tag" n="Berg">
            <f name="stem"><symbol value="Berg"/></f>
          </fs>
          <fs type="like-Tag" n="Hund">
            <f name="stem"><symbol value="Hund"/></f>
          </fs>
          <fs type="like-Sand" n="Sand">
            <f name="stem"><symbol value="Sand"/></f>
          </fs>
          <fs type="like-Frau" n="Frau">
            <f name="stem"><symbol value="Frau"/></f>
          </fs>
          <fs type="like-Frau" n="Uhr">
            <f name="stem"><symbol value="Uhr"/></f>
          </fs>
          <fs type="like-Frau" n="Zahl">
            <f name="stem"><symbol value="Zahl"/></f>
          </fs>
          <fs type="like-Milch" n="Milch">
            <f name="nom">
              <fs>
                <f name="pl"><string rend="escaped">{concat {stem stem2}}</string></f>
              </fs>
            </f>
            <f name="dat">
              <fs>
                <f name="pl"><string rend="escaped">{concat {stem stem2}}</string></f>
              </fs>
            </f>
            <f name="stem"><symbol value="Milch"/></f>
            <f name="stem2"><string>#DEF#</string></f>
          </fs>
        </fvLib>
      </div>
    </body>
  </text>
</TEI>
