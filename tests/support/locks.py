"""requal.lock as the first release wrote it."""


def as_released(lock):
    """Changes the parsed file in place."""
    lock["format"] = 1
    del lock["checksum"], lock["revocations_checksum"], lock["history"], lock["n_shown"], lock["is_seal_broken"]
    for grant in lock["grants"]:
        del grant["served_models"], grant["basis"], grant["excluded"]
