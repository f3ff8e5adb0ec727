"""The body as a skill holds it, and the actor that runs skills."""

from actors.body.body import Body, BodyParts
from actors.body.runner import RunSkill, Skill, SkillRunner

__all__ = ["Body", "BodyParts", "RunSkill", "Skill", "SkillRunner"]
