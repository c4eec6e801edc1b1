package disk

import "golang.org/x/sys/unix"

// Remote reports whether other machines may reach the same file system, and so share neither memory nor events with this one.
// FUSE counts, since it carries sshfs and the folders that containers share with their host.
func Remote(path string) bool {
	const lustre, gpfs, virtualBox = 0x0bd00bd0, 0x47504653, 0x786f4256
	var info unix.Statfs_t
	if unix.Statfs(path, &info) != nil {
		return false
	}
	switch uint32(info.Type) {
	case unix.NFS_SUPER_MAGIC, unix.SMB_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.V9FS_MAGIC,
		unix.CEPH_SUPER_MAGIC, unix.AFS_SUPER_MAGIC, unix.AFS_FS_MAGIC, unix.FUSE_SUPER_MAGIC, lustre, gpfs, virtualBox:
		return true
	}
	return false
}
