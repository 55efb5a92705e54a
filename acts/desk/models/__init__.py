from acts.desk.models.act import Act, ActChange, Mark
from acts.desk.models.change import DOWN, Change
from acts.desk.models.work import Handling, PlainRoll, SceneNotes
