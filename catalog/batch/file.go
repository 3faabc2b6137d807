package batch

// File describes the file that a batch was imported from.
type File struct {
	// UploadID is zero unless the file was uploaded in the console.
	UploadID int64 `json:"upload_id,omitempty"`
	// UnreadColumns and UnreadSheets name the parts of it that were not imported.
	UnreadColumns []string `json:"unread_columns,omitempty"`
	UnreadSheets  []string `json:"unread_sheets,omitempty"`
}
