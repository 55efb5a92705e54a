from acts.scenes.models.order import Order
from acts.scenes.models.passage import Passage
from acts.scenes.models.pin import Pin
from acts.scenes.models.post import Post, Revision
from acts.scenes.models.read_mark import ReadGap, ReadMark
from acts.scenes.models.scene import Presence, Scene, ThreadMember
