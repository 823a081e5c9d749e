"""What a page is a function of."""

from dataclasses import dataclass

from criteria.measures.criterion import Criterion
from criteria.project.project import Project, Source
from criteria.settings import group
from criteria.tree.recipe import Recipe
from ui.session.screen import Preferences, Screen


@dataclass(frozen=True, slots=True)
class View:
    project: Project = group(Project, required=True)
    screen: Screen = group(Screen)

    @property
    def source(self) -> Source:
        return self.project.source

    @property
    def recipe(self) -> Recipe:
        return self.project.recipe

    @property
    def criterion(self) -> Criterion:
        return self.recipe.criterion

    @property
    def preferences(self) -> Preferences:
        return self.screen.preferences
