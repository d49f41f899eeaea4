<?xml version="1.0" encoding="UTF-8"?>
<!-- Table columns: ["id", "{doc}", "pos"] -->
<TEI xmlns="http://www.tei-c.org/ns/1.0">
  <teiHeader>
    <fileDesc>
      <titleStmt>
        <title>docs</title>
      </titleStmt>
      <extent>3 entries</extent>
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
    </encodingDesc>
  </teiHeader>
  <text>
    <body>
      <div>
        <fvLib>
          <fs n="dog">
            <f name="_x007B_doc_x007D_" n="{doc}"><string>A dog.</string></f>
            <f name="pos"><symbol value="n"/></f>
          </fs>
          <fs n="run">
            <f name="_x007B_doc_x007D_" n="{doc}"><string>To go fast.&#10;Said of dogs; seldom of cats.</string></f>
            <f name="pos"><symbol value="v"/></f>
          </fs>
          <fs n="cat">
            <f name="pos"><symbol value="n"/></f>
          </fs>
        </fvLib>
      </div>
    </body>
  </text>
</TEI>
