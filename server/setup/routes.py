"""The routes under /api/setup."""

from fastapi import APIRouter

router = APIRouter(prefix="/api/setup", tags=["set-up"])
