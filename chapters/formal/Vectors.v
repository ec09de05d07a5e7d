(* The ridge matrix as a quadratic form, and Cauchy-Schwarz in its norm. *)

Require Export Numbers.

Section Vectors.
Context `{Assumptions}.

Lemma dot_comm x y : dot x y = dot y x.
Proof. apply sum_eq. intros. ring. Qed.

Lemma V_form t x y :
  dot x (times (V t) y)
  = ridge * dot x y + sum t (fun s => dot (X s) x * dot (X s) y).
Proof.
  induction t; cbn [sum].
  - rewrite Rplus_0_r. unfold dot. rewrite <- sum_scale. apply sum_eq.
    intros i ?. unfold times, dot, V. rewrite (sum_single d i); auto.
    + rewrite Nat.eqb_refl. simpl. ring.
    + intros j ?. destruct (Nat.eqb_spec i j); [lia | simpl; ring].
  - rewrite <- Rplus_assoc, <- IHt, (Rmult_comm (dot _ x)).
    apply sum_linear. intros i ?.
    assert (times (V (S t)) y i = times (V t) y i + X (S t) i * dot (X (S t)) y)
      as -> by (apply sum_linear; intros; unfold V; simpl; ring).
    ring.
Qed.

Lemma V_nonnegative t x : 0 <= norm2 (V t) x.
Proof.
  unfold norm2. rewrite V_form. pose proof ridge_positive.
  apply Rplus_le_le_0_compat; [apply Rmult_le_pos; [lra |] |]; apply sum_squares.
Qed.

Lemma V_cauchy t x y : dot x (times (V t) y) ^ 2 <= norm2 (V t) x * norm2 (V t) y.
Proof.
  apply L1_cauchy; [apply V_nonnegative |]. intro c. unfold norm2. rewrite !V_form.
  pose proof (sum_expanded t (fun s => dot (X s) x) (fun s => dot (X s) y) c).
  assert (0 <= dot x x - 2 * c * dot x y + c ^ 2 * dot y y) by apply sum_expanded.
  pose proof ridge_positive. cbv beta in *. nra.
Qed.

Lemma inverse_cancels t e x : t upto T ->
  dot e (times (V (t - 1)) (times (V_inverse (t - 1)) x)) = dot e x.
Proof. intro. apply sum_eq. intros. now rewrite inverse_is_inverse. Qed.

Lemma inverse_norm t x : t upto T ->
  norm2 (V_inverse (t - 1)) x = norm2 (V (t - 1)) (times (V_inverse (t - 1)) x).
Proof. intro. unfold norm2. now rewrite inverse_cancels, dot_comm. Qed.

Lemma inverse_nonnegative t x : t upto T -> 0 <= norm2 (V_inverse (t - 1)) x.
Proof. intro. rewrite inverse_norm by auto. apply V_nonnegative. Qed.

Lemma cauchy_schwarz t e x : t upto T ->
  dot e x ^ 2 <= norm2 (V (t - 1)) e * norm2 (V_inverse (t - 1)) x.
Proof.
  intro. rewrite inverse_norm, <- (inverse_cancels t e x) by auto. apply V_cauchy.
Qed.

Lemma X_bounded t : t upto T -> dot (X t) (X t) <= arm_norm ^ 2.
Proof.
  intro. apply square_le; [| apply sum_squares].
  apply arms_bounded; auto using pulled_is_arm.
Qed.

(* No eigenvalue of V exceeds lambda + t L^2. *)
Lemma theta_in_V t : (t <= T)%nat ->
  norm2 (V t) theta <= ridge * theta_norm ^ 2 * growth t.
Proof.
  intro. pose proof ridge_positive.
  assert (dot theta theta <= theta_norm ^ 2)
    by (apply square_le; [apply theta_bounded | apply sum_squares]).
  apply Rle_trans with (ridge * theta_norm ^ 2 + t * (arm_norm ^ 2 * theta_norm ^ 2)).
  - unfold norm2. rewrite V_form. apply Rplus_le_compat; [nra |].
    apply sum_at_most. intros s ?.
    enough (dot (X s) theta ^ 2 <= arm_norm ^ 2 * theta_norm ^ 2) by lra.
    apply U_cauchy; [apply X_bounded; lia | auto].
  - right. unfold growth. field. lra.
Qed.

End Vectors.
