"""The library's units, wired together, and the forms in which each command can be called."""

from collections.abc import Callable
from typing import NamedTuple

from cpcsim.eightbp.animation import Animation
from cpcsim.eightbp.collisions import Collisions
from cpcsim.eightbp.context import Context
from cpcsim.eightbp.inks import Inks, SetInk
from cpcsim.eightbp.maps import Maps
from cpcsim.eightbp.motion import Motion
from cpcsim.eightbp.music import Music
from cpcsim.eightbp.perspective import Perspective
from cpcsim.eightbp.printing import Printing
from cpcsim.eightbp.routines import INSTALL
from cpcsim.eightbp.screen import Screen
from cpcsim.eightbp.stars import Stars
from cpcsim.eightbp.table import Table
from cpcsim.eightbp.text import Text
from cpcsim.eightbp.tiles import Tiles


class Form(NamedTuple):
    run: Callable[..., None]
    #: `@name` is a variable, `@name$` a string, `[@]name` either that or a number.
    parameters: tuple[str, ...]
    numeric: bool  # whether every parameter is a number


class Units:
    """The library's state between calls, apart from RAM."""

    def __init__(self, ctx: Context, set_ink: SetInk | None) -> None:
        self.version = ctx.version
        self.animation = Animation(ctx)
        self.motion = Motion(ctx)
        self.table = Table(ctx, self.animation)
        self.screen = Screen(ctx)
        self.perspective = Perspective(ctx)
        self.printing = Printing(ctx, self.animation)
        self.text = Text(ctx, self.printing)
        self.tiles = Tiles(ctx, self.printing)
        self.collisions = Collisions(ctx)
        self.maps = Maps(ctx, self.perspective)
        self.stars = Stars(ctx, self.screen)
        self.inks = Inks(ctx, set_ink)
        self.music = Music(ctx)

    def forms(self) -> dict[str, dict[int, Form]]:
        """The forms of call, by command and then by number of arguments."""
        forms: dict[str, dict[int, Form]] = {}
        for usage, run in self._usages().items():
            command, *parameters = usage.split(",")
            form = Form(run, tuple(parameters), numeric="@" not in usage)
            forms.setdefault(command, {})[len(parameters)] = form
        return forms

    def _usages(self) -> dict[str, Callable[..., None]]:
        table, printing, motion, tiles = self.table, self.printing, self.motion, self.tiles
        usages: dict[str, Callable[..., None]] = {
            "SETUPSP,id,field,value": table.setupsp,
            "SETUPSP,id,5,vy,vx": table.setupsp_speeds,
            "LOCATESP,id,y,x": table.locatesp,
            "PEEK,address,@value": table.peek,
            "POKE,address,value": table.poke,
            "SETLIMITS,xmin,xmax,ymin,ymax": self.screen.setlimits,
            "PRINTSP,id": printing.printsp,
            "PRINTSP,32,depth": printing.printsp_depth,
            "PRINTSP,id,y,x": printing.printsp_at,
            "PRINTSPALL": printing.printspall,
            "PRINTSPALL,kind": printing.printspall_kind,
            "PRINTSPALL,anim,sync": printing.printspall,
            "PRINTSPALL,n,anim,sync": printing.printspall,
            "PRINTSPALL,first,n,anim,sync": printing.printspall,
            "PRINTAT,y,x,@text$": self.text.printat,
            "PRINTAT,overwrite,y,x,@text$": self.text.printat_over,
            "ANIMA,id": self.animation.anima,
            "ANIMALL": self.animation.animall,
            "ANIMAALL": self.animation.animall,
            "SETUPSQ,sequence" + ",image" * 8: self.animation.setupsq,
            "AUTO,id": motion.auto,
            "AUTOALL": motion.autoall,
            "AUTOALL,routes": motion.autoall,
            "MOVER,id": motion.mover_bound,
            "MOVER,id,[@]dy,[@]dx": motion.mover,
            "MOVERALL": motion.moverall_bound,
            "MOVERALL,dy,dx": motion.moverall,
            "ROUTEALL": motion.routeall,
            "ROUTESP,id": motion.routesp,
            "ROUTESP,id,steps": motion.routesp,
            "COLSP,id": self.collisions.colsp,
            "COLSP,id,@hit": self.collisions.colsp,
            "COLSP,32 or 34,a,b": self.collisions.colsp_setting,
            "COLSPALL": self.collisions.colspall,
            "COLSPALL,below": self.collisions.colspall_below,
            "COLSPALL,@collider,@hit": self.collisions.colspall_variables,
            "LAYOUT,row,column,@text$": tiles.layout,
            "COLAY": tiles.colay,
            "COLAY,id": tiles.colay,
            "MAP2SP,status": self.maps.map2sp_status,
            "MAP2SP,y,x": self.maps.map2sp,
            "UMAP,begin,end,y0,y1,x0,x1": self.maps.umap,
            "STARS": self.stars.repeat_stars,
            "STARS,first,count,pen,dy,dx": self.stars.stars,
            "RINK,step": self.inks.rink,
            **{"RINK,pen" + ",ink" * count: self.inks.rink_pattern for count in range(1, 9)},
            "3D,0": self.perspective.flatten,
            "3D,1,last,offset": self.perspective.configure,
            "MUSIC": self.music.musicoff,
            "MUSIC,song,speed": self.music.music,
            "MUSIC,repeat,song,speed": self.music.music,
            "MUSIC,channel,repeat,song,speed": self.music.music,
            "MUSICOFF": self.music.musicoff,
            INSTALL: printing.install,
            # Published games make these malformed calls, and the library accepts them.
            "PRINTSPALL,unused,first,n,anim,sync": printing.printspall,
            "PRINTAT,unused,overwrite,y,x,@text$": lambda _, *rest: self.text.printat_over(*rest),
            "SETUPSP,unused,unused": lambda *_: None,
        }
        if not self.version.colay_takes_variable_last:
            usages["COLAY,@wall,id"] = tiles.colay_variable
            usages["COLAY,threshold,@wall,id"] = tiles.colay_threshold
        else:
            usages["COLAY,id,@wall"] = tiles.old_colay
            usages["COLAY,threshold,id,@wall"] = tiles.old_colay_threshold
        return usages
