# Findings accepted with `uiv approve --finding`. Delete an entry to have it reported again.
format: 1
accepted:
  - id: 17d8f732df
    rule: content/link
    message: link "More about Sencha" now leads to /prices.html#b6, not /prices.html#a6
    reason: Meant
  - id: 6511a701d9
    rule: content/link
    message: link "More about Matcha" now leads to /prices.html#b3, not /prices.html#a3
    reason: Meant
  - id: 6c0e0c35dc
    rule: content/link
    message: link "More about Oolong" now leads to /prices.html#b4, not /prices.html#a4
    reason: Meant
  - id: 9b12bc5ee2
    rule: content/link
    message: link "More about Yunnan" now leads to /prices.html#b7, not /prices.html#a7
    reason: Meant
  - id: f81785c5b4
    rule: content/link
    message: link "More about Rooibos" now leads to /prices.html#b5, not /prices.html#a5
    reason: Meant
  - id: 92a7e0e14b
    rule: content/more
    message: '3 more changes on the page, such as: link "More about Ceylon" now leads to /prices.html#b1, not /prices.html#a1'
    reason: Meant
  - id: 07f966170f
    rule: content/text
    message: 'p: text "Yunnan costs 17 euros" → "Yunnan costs 27 euros"'
    reason: Meant
  - id: 1999a96b45
    rule: content/text
    message: '4 more changed or lost texts on the page, such as: p: text "Ceylon costs 11 euros" → "Ceylon costs 21 euros"'
    reason: Meant
  - id: 2f7157ca67
    rule: content/text
    message: 'p: text "Oolong costs 14 euros" → "Oolong costs 24 euros"'
    reason: Meant
  - id: 59d8d8d8c7
    rule: content/text
    message: 'p: text "Rooibos costs 15 euros" → "Rooibos costs 25 euros"'
    reason: Meant
  - id: 5ce56f9b8c
    rule: content/text
    message: 'p: text "Sencha costs 16 euros" → "Sencha costs 26 euros"'
    reason: Meant
  - id: 7d47504460
    rule: content/text
    message: 'p: text "Matcha costs 13 euros" → "Matcha costs 23 euros"'
    reason: Meant
  - id: 430a1918c6
    rule: visual/colour
    message: 'div.tile "Assam": background-color #4f46e5 → #7e22ce (.t0, app.css:3); 10.8% of the page differs, over the threshold of 5%'
    reason: Meant
  - id: 489da5a412
    rule: visual/colour
    message: 'div.tile "Ceylon": background-color #4f46e5 → #7e22ce (.t1, app.css:4)'
    reason: Meant
  - id: 4b9fd19621
    rule: visual/colour
    message: 'div.tile "Oolong": background-color #0f766e → #783030 (.t4, app.css:7)'
    reason: Meant
  - id: 677ad1201f
    rule: visual/colour
    message: 'div.tile "Earl": background-color #4f46e5 → #7e22ce (.t2, app.css:5)'
    reason: Meant
  - id: a86dc3de6a
    rule: visual/colour
    message: 'div.tile "Matcha": background-color #0f766e → #5a3030 (.t3, app.css:6)'
    reason: Meant
  - id: c0169feed4
    rule: visual/colour
    message: 'div.tile "Rooibos": background-color #0f766e → #963030 (.t5, app.css:8)'
    reason: Meant
  - id: 1d8cf0484a
    rule: visual/missing
    message: button "Buy Ceylon" is missing
    reason: Meant
  - id: 66c2ca3713
    rule: visual/missing
    message: '2 more missing elements on the page, such as: button "Buy Assam" is missing'
    reason: Meant
  - id: 973b8ddcb1
    rule: visual/missing
    message: button "Buy Oolong" is missing
    reason: Meant
  - id: fb7043e1a0
    rule: visual/missing
    message: button "Buy Matcha" is missing
    reason: Meant
  - id: f6948e6247
    rule: visual/more
    message: '8 more differences on the page, such as: div.tile "Sencha": background-color #0f766e → #b43030 (.t6, app.css:9)'
    reason: Meant
