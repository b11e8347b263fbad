"""The wall screen, and an administrator's pages for pairing one."""
