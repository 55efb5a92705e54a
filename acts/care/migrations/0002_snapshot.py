from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("care", "0001_initial")]

    # The column keeps its name.
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameField("report", "seen", "snapshot"),
                migrations.AlterField("report", "snapshot", models.JSONField(db_column="seen")),
            ]
        )
    ]
