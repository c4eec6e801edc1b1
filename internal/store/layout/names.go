package layout

// The folders that hold blobs.
const (
	Projects    = "projects"
	Checkpoints = "checkpoints"
	Notes       = "notes"
	Tombstones  = "tombstones"
	Snapshots   = "snapshots"
	Borrowing   = "borrowing"
	Objects     = "objects"
	// Links and Attachments hold the snapshots of format 1.
	Links       = "links"
	Attachments = "attachments"
	// Damaged holds what a repair set aside.
	Damaged = "damaged"
)

// BlobFolders lists them all.
func BlobFolders() []string {
	return []string{Projects, Checkpoints, Notes, Tombstones, Snapshots, Borrowing, Objects, Attachments, Links, Damaged}
}

// The databases, which are beside those folders.
const (
	IndexFile  = "index.db"
	SearchFile = "search.db"
)

const (
	formatFile = "format"
	// A store keeps its content in one of these two folders, whose name says which kind it is. They
	// are removed whole, so their names are not ones that a user would have in the same place.
	plainFolder     = "plain.store"
	encryptedFolder = "encrypted.store"
	// A new content folder is built under one name, and an old one is removed under the other.
	buildingFolder  = "building.store"
	discardedFolder = "discarded.store"
)
