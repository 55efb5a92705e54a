"""The models that a Land file has no table for, each with its reason.

A test fails when a model is neither here nor in a table, or a table misses a field.
"""

LEFT_OUT = {
    "It is made afresh from the text of each version.": """
        scenes.Passage links.Link search.Wording
    """,
    "The new site works it out again.": """
        meaning.EntryVector meaning.OrderScores
    """,
    "Only a name and a role are carried, and each person comes in as a guest.": """
        accounts.User lands.Membership
    """,
    "It would let somebody in, or send something out.": """
        account.EmailAddress account.EmailConfirmation mfa.Authenticator sessions.Session
        lands.Invitation guests.PersonalInvitation
        notices.Webhook notices.Announcement sharing.Remote notices.ReplyKey push.Device
    """,
    "It serves to undo or review an imported story, whose posts are carried like any others.": """
        stories.StoryImport stories.ImportedScene stories.ImportedPost stories.ImportedCharacter
        stories.ImportedPicture stories.HeldPart
    """,
    "It is unpublished work.": "drafts.Draft desk.Handling",
    "It is one person's own.": """
        scenes.ReadMark scenes.ReadGap notices.Notice notices.MailChoice turns.Absence
        notices.Following turns.StandingOrder turns.Nudge chronicle.Export
    """,
    "It is the old site's moderation.": "care.Report moderation.LogEntry",
    "It belongs to the site, and to no Land.": """
        accounts.Policy auth.Group auth.Permission contenttypes.ContentType jobs.Job jobs.Schedule
        meaning.LastRun notices.WebhookPolicy serving.DemoMark web.SpentKey land_files.Transfer
        push.SiteKey replies.Receipt
    """,
}
