"""Playing by mail. `message` reads a mail, `cutting` finds its writer's own words, and
`receiving` posts them or keeps them as a draft. They come by `mailbox`, or by `kh mail receive`.
"""
