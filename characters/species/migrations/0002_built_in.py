from django.db import migrations

from characters.species import built_in


class Migration(migrations.Migration):
    dependencies = [("species", "0001_initial")]
    operations = [migrations.RunPython(built_in.install, migrations.RunPython.noop)]
