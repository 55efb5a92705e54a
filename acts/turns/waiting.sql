-- A row for each Character in play in the scenes, and for each Creator who is away.
-- Of a Character that the viewer neither plays nor runs, only posts open to the scene count,
-- and an order's standing is not read at all.
-- A turn begins with a narrated result, or with an NPC's line that answers an order. An order that
-- is not open to the scene begins one only for its own Character, or the turn would betray it.
-- No order is owed until the Character has something to read: a post since they came, or the story
-- so far. Who may read the other posts of a private scene is not decided here: waiting.py asks
-- Post.visible_to.
SELECT
    c.id, c.public_id, c.name, c.land_id, c.voice, c.portrait_id, c.is_known, c.player_id,
    s.id AS scene_id, chosen.user_id, u.username, chosen.role,
    p.id AS presence_id, p.entered_at, p.reads_from,
    result.id AS result_id, result.posted_at AS asked_at, deadline.due_at,
    deadline.result_id AS deadline_id,
    answer.id AS answer_id, answer.posted_at AS answered_at,
    CASE WHEN {knows} THEN (
        SELECT o.status FROM scenes_order o WHERE o.post_id = answer.id
    ) END AS answer_status,
    CASE WHEN {knows} THEN (
        SELECT o.sent_at FROM scenes_order o
        WHERE o.scene_id = s.id AND o.status = 'waiting' AND EXISTS (
            SELECT 1 FROM scenes_post q
            WHERE q.id = o.post_id AND q.character_id = c.id AND q.hidden_at IS NULL
        )
        ORDER BY o.sent_at LIMIT 1
    ) END AS queued_at,
    (
        SELECT r.posted_at FROM scenes_post r
        WHERE r.scene_id = s.id AND r.posted_at >= p.reads_from AND r.kind <> 'summary'
            AND r.posted_at >= CASE WHEN {knows} OR NOT s.is_private THEN p.reads_from ELSE (
                SELECT MIN(stay.reads_from) FROM scenes_presence stay
                JOIN sheets_character own ON own.id = stay.character_id
                WHERE stay.scene_id = s.id AND own.player_id = %(viewer)s AND stay.left_at IS NULL
            ) END
            AND r.withdrawn_at IS NULL AND r.hidden_at IS NULL
            AND ({addressed} OR {knows} AND r.character_id = c.id)
        ORDER BY r.posted_at LIMIT 1
    ) AS first_post_at,
    EXISTS (
        SELECT 1 FROM scenes_post r
        WHERE r.scene_id = s.id AND r.kind = 'summary'
            AND r.withdrawn_at IS NULL AND r.hidden_at IS NULL AND {addressed}
    ) AS has_summary,
    away.last_day AS away_to,
    CASE WHEN {knows} AND away.id IS NOT NULL THEN (
        -- The Player's own order comes before a Creator's.
        SELECT standing.text FROM turns_absence a
        JOIN turns_standingorder standing ON standing.absence_id = a.id
        WHERE {is_away} AND standing.character_id = c.id
        ORDER BY a.land_id IS NOT NULL LIMIT 1
    ) END AS standing_order,
    CASE WHEN {knows} THEN nudge.nudged_at END AS nudged_at
FROM (
    -- The rows are chosen first, so that the cost follows the scenes' casts and not their Lands.
    SELECT p.scene_id, p.id AS presence_id, m.user_id, m.role
    FROM scenes_presence p
    JOIN sheets_character c ON c.id = p.character_id
    JOIN lands_membership m ON m.land_id = c.land_id AND m.user_id = c.player_id
    WHERE p.scene_id IN ({scenes}) AND p.left_at IS NULL AND c.retired_at IS NULL AND {players}
    UNION ALL
    SELECT s.id, NULL, m.user_id, m.role
    FROM scenes_scene s
    JOIN lands_membership m ON m.land_id = s.land_id
    WHERE s.id IN ({scenes}) AND m.role = 'creator' AND m.user_id IN (
        SELECT a.user_id FROM turns_absence a WHERE a.starts_at <= %(now)s AND a.ends_at > %(now)s
    )
) chosen
JOIN scenes_scene s ON s.id = chosen.scene_id
JOIN accounts_user u ON u.id = chosen.user_id AND u.is_active
LEFT JOIN turns_absence away ON away.id = (
    SELECT a.id FROM turns_absence a WHERE {is_away} ORDER BY a.ends_at DESC, a.id LIMIT 1
)
LEFT JOIN scenes_presence p ON p.id = chosen.presence_id
LEFT JOIN sheets_character c ON c.id = p.character_id
LEFT JOIN scenes_post result ON result.id = (
    SELECT r.id FROM scenes_post r
    WHERE p.id IS NOT NULL AND r.scene_id = s.id AND r.kind = 'result'
        AND r.withdrawn_at IS NULL AND r.hidden_at IS NULL
        AND {addressed}
        AND (r.character_id IS NULL OR EXISTS (
            SELECT 1 FROM scenes_order o JOIN scenes_post q ON q.id = o.post_id
            WHERE o.result_id = r.id AND (
                {knows} AND q.character_id = c.id
                OR q.is_open AND q.hidden_at IS NULL AND (
                    -- In a private scene, an order from before one came is a secret too.
                    NOT s.is_private OR q.posted_at >= p.reads_from AND ({knows} OR EXISTS (
                        SELECT 1 FROM scenes_presence stay
                        JOIN sheets_character own ON own.id = stay.character_id
                        WHERE stay.scene_id = s.id AND own.player_id = %(viewer)s
                            AND stay.left_at IS NULL AND stay.reads_from <= q.posted_at
                    ))
                )
            )
        ))
    ORDER BY r.posted_at DESC LIMIT 1
)
LEFT JOIN scenes_post answer ON answer.id = (
    SELECT o.id FROM scenes_post o
    WHERE o.scene_id = s.id AND o.kind = 'order'
        AND o.posted_at > COALESCE(result.posted_at, p.entered_at)
        -- The sum keeps the search to this turn's orders, and off the Character's whole past.
        AND o.character_id + 0 = c.id
        AND o.withdrawn_at IS NULL AND o.hidden_at IS NULL AND (o.is_open OR {knows})
    ORDER BY o.posted_at DESC LIMIT 1
)
LEFT JOIN turns_deadline deadline ON deadline.result_id = (
    -- An NPC's line within the turn may bring a deadline, which replaces the one before.
    SELECT r.id FROM scenes_post r
    WHERE p.id IS NOT NULL AND r.scene_id = s.id AND r.kind = 'result'
        AND r.posted_at >= COALESCE(result.posted_at, s.opened_at)
        AND r.withdrawn_at IS NULL AND r.hidden_at IS NULL
        AND EXISTS (SELECT 1 FROM turns_deadline d WHERE d.result_id = r.id)
        AND {addressed}
    ORDER BY r.posted_at DESC LIMIT 1
)
LEFT JOIN turns_nudge nudge ON nudge.scene_id = s.id AND nudge.user_id = u.id
WHERE p.id IS NOT NULL OR away.id IS NOT NULL
ORDER BY c.name, c.id
