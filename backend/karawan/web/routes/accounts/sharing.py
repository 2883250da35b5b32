"""The page that shows a new link once, to copy or to scan."""

from fastapi import Response
from markupsafe import Markup

from karawan.accounts import tokens
from karawan.accounts.models import TokenKind, User
from karawan.web.access import Visit


def link_page(
    visit: Visit[User], link: str, *, title: str, advice: str, back: str, why: str = ""
) -> Response:
    import segno

    code = segno.make(link, error="m").svg_inline(omitsize=True, light="#fff", svgclass=None, lineclass=None)
    return visit.page(
        "accounts/share.html", link=link, qr=Markup(code), title=title, advice=advice, back=back, why=why
    )


def sign_in_link_page(visit: Visit[User], name: str, link: str, back: str, why: str = "") -> Response:
    days, isolated = tokens.LIFETIMES[TokenKind.LINK].days, f"\u2068{name}\u2069"
    return link_page(
        visit,
        link,
        title=visit.gettext("Sign-in link for %(name)s", name=isolated),
        advice=visit.gettext(
            "It works once, within %(days)s days. Whoever opens it gets this account, so send it privately.",
            days=days,
        ),
        back=back,
        why=why,
    )
