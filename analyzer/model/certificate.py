"""The dates of a certificate."""

import base64
import warnings
from datetime import datetime
from functools import lru_cache

from analyzer.model.base import Value


class Validity(Value, frozen=True):
    key: str
    """Where its object holds it."""
    start: datetime
    end: datetime


@lru_cache(maxsize=16)  # operators copy one large bundle into many namespaces
def validity_of(key: str, pem: str, is_encoded: bool) -> Validity | None:
    """A chain is as good as its first certificate, and a bundle of authorities as its last to expire."""
    try:
        text = base64.b64decode(pem) if is_encoded else pem.encode()
        if b"BEGIN CERTIFICATE" not in text:
            return None
        from cryptography import x509

        # Old authorities have serial numbers that the library warns of.
        with warnings.catch_warnings(action="ignore"):
            certificates = x509.load_pem_x509_certificates(text)
    except ValueError:
        return None
    is_chain = len(certificates) > 1 and certificates[0].issuer == certificates[1].subject != certificates[0].subject
    chosen = certificates[0] if is_chain else max(certificates, key=lambda each: each.not_valid_after_utc)
    return Validity(key, chosen.not_valid_before_utc, chosen.not_valid_after_utc)
